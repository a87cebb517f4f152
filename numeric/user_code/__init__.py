"""Running the code that a user names: loading it afresh, and seeing what it does."""
