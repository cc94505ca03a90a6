"""What `import samestory` offers, and the rows that it shares with `samestory dedup`."""
