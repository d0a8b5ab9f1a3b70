"""libFuzzer on the readers of model files and documents."""
