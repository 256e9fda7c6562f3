class Refusal(Exception):
    """An expected failure. Its text names the cause and the remedy, and is all that the user sees."""


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__("Another batch or a dbt command is running on this home. Wait until it ends.")
