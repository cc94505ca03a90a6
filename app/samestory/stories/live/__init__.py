"""Places arrivals among stories that exist, by the rule of a batch. It reads no database."""
