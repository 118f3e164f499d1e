"""The config, its schema, and bins.yaml."""
