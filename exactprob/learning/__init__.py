"""Learning from data: the learners of the paper, EM, and Dirichlet beliefs."""
