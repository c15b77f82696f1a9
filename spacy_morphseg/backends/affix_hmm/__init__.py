"""The default without labels: a semi-Markov model of prefixes, roots and suffixes."""
