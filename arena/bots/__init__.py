"""Players whose code may do anything: users' functions, classes and files, and their faults."""
