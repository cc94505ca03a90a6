"""`samestory follow`, and the downloads that it shares with the corpus builder."""
