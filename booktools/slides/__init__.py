"""A deck and a revision sheet for each chapter, cut from its built page where its marks say."""
