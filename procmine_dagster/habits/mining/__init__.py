"""The pattern miner: like wording, paraphrases and repeated sequences."""
