"""Deletion: keep the population within its limit, at the cost of crowded and unfit rules."""

import numpy as np

from lcs_teach.jit import compiled
from lcs_teach.learners.genetics import roulette
from lcs_teach.learners.population import GAPS, Population, Rule, copy_rule, total_fitness
from lcs_teach.learners.settings import Settings

BLOCK = 32


@compiled
def mean_fitness(population: Population, settings: Settings) -> float:
    """The fitness of the average copy."""
    total = 0.0
    for i in range(population.tally.n_rules):
        total += total_fitness(population.rules[i], settings)
    return total / population.tally.copies


@compiled
def deletion_vote(rule: Rule, mean: float, settings: Settings) -> float:
    """A rule's slice of the wheel: large in a crowded niche, and larger if it has proved unfit."""
    vote = rule.niche_size * rule.numerosity
    fitness, par = total_fitness(rule, settings), mean * rule.numerosity
    if (rule.experience > settings.theta_del) & (fitness < settings.delta * par):
        return vote * par / fitness
    return vote


@compiled
def count_votes(population: Population, block: int, mean: float, settings: Settings) -> None:
    """Put the votes of one block of rules, and their total, on the wheel."""
    votes = population.wheel[0, block * BLOCK : min((block + 1) * BLOCK, population.tally.n_rules)]
    rules, total = population.rules[block * BLOCK :], 0.0
    for k in range(len(votes)):
        votes[k] = deletion_vote(rules[k], mean, settings)
        total += votes[k]
    population.wheel[1, block] = total


@compiled
def delete_copy(population: Population, i: int) -> None:
    """Remove one copy of a rule. The last one leaves a gap, which matches nothing."""
    population.rules[i].numerosity -= 1
    population.tally.copies -= 1
    if population.rules[i].numerosity == 0:
        population.rules[i].fitness = 0.0
        population.care[0, i], population.value[0, i] = 0, -1
        population.lists[GAPS, population.tally.gaps] = i
        population.tally.gaps += 1


@compiled
def delete_excess(population: Population, settings: Settings, rng: np.random.Generator) -> None:
    """Delete copies by roulette until the population fits.

    One spin picks a block of rules and another picks a rule in it. The odds are those of one big
    wheel, but after a deletion only one block needs counting again.
    """
    if population.tally.copies <= settings.population_size:
        return
    n_rules, mean = population.tally.n_rules, mean_fitness(population, settings)
    n_blocks = (n_rules + BLOCK - 1) // BLOCK
    for block in range(n_blocks):
        count_votes(population, block, mean, settings)
    while population.tally.copies > settings.population_size:
        block = roulette(population.wheel[1, :n_blocks], rng)
        first = block * BLOCK
        victim = first + roulette(population.wheel[0, first : min(first + BLOCK, n_rules)], rng)
        delete_copy(population, victim)
        count_votes(population, block, mean, settings)


@compiled
def survivors(population: Population, members: np.ndarray) -> np.ndarray:
    """The members of a set that have not been deleted since it was formed."""
    n = 0
    for i in members:
        members[n] = i
        n += population.rules[i].numerosity > 0
    return members[:n]


@compiled
def close_gaps(population: Population) -> None:
    """Move the last rules into the gaps. This renumbers them, so it waits for a problem's end."""
    tally = population.tally
    for gap in population.lists[GAPS, : tally.gaps]:
        while population.rules[tally.n_rules - 1].numerosity == 0:
            tally.n_rules -= 1
        if gap < tally.n_rules:
            tally.n_rules -= 1
            copy_rule(population, tally.n_rules, gap)
    tally.gaps = 0
