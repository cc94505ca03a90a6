"""Where requests are worked on: in forked processes that share the models, one job at a time each."""
