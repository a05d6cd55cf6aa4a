"""Things to learn: multiplexers, tables and mazes, with their exact solutions."""
