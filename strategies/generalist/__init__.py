"""One learner for any matrix game of two players, and the parts that it is made of."""
