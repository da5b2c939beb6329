"""A `Follower` of an embedded game that collects the play modes."""


class PlayModeObserver:
    def __init__(self):
        self.modes = set()

    def take_scenes(self, scenes):
        self.modes |= set(scenes["mode"].tolist())

    def take_order(self, *order):
        pass
