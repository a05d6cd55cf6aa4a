"""The figures, widgets and exercises of each chapter, one module or package to a chapter."""
