class Stubborn:
    def __init__(self, *_, **__):
        pass

    def choose(self, state):
        return "rock"

    def observe(self, turn):
        pass
