"""Writing a record whose fields are named like its table's columns."""

from collections.abc import Mapping

from tldrbot.store.database import Database


def put_row(database: Database, table: str, columns: Mapping[str, object]) -> None:
    placeholders = ", ".join(f":{name}" for name in columns)
    database.execute(
        f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({placeholders})", columns
    )
