"""What a word is; case and Unicode folding that keeps offsets."""
