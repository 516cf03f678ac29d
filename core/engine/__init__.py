"""Running learners: the one loop, its compiled twin, single runs and the classroom."""
