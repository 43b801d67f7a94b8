"""What the review page works on: the text, the order of its sentences, and the files that hold the decisions."""
