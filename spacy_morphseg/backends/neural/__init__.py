"""The networks of Ansari et al. (2019), as Hugging Face models trained by `transformers.Trainer`."""
