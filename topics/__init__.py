"""One folder for each question that Cutline answers: its numbers, its words, its page and its part of a report."""
