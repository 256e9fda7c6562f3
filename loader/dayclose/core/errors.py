class Refusal(Exception):
    """An expected failure. Its text names the cause and the remedy, and is all that the user sees."""

    def __init__(self, message: str, causes: list[str] | None = None) -> None:
        super().__init__(message)
        # The database or network errors behind it, which decide whether it is retried.
        self.causes = causes or []


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__("Another batch or a dbt command is running on this home. Wait until it ends.")
