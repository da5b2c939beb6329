"""The decisions of a player: from beliefs and configuration to one `Action`."""
