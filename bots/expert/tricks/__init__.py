"""The two games of tricks, Zheng Fen and Yukon."""
