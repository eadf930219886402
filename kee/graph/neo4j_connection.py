"""Transactions on the official driver, with each of its faults turned into one clear line."""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DatabaseError, DriverError, Neo4jError

from kee.errors import KeeError
from kee.graph.results import NARROW, READ_ONLY

Value = TypeVar("Value")
RETRY_SECONDS = 5  # long enough for a cluster to elect a leader
_RESTART = " If its disk is full, free some space and restart it (`kee neo4j stop`, then `start`)."

# The driver logs each retry and lost connection, which would otherwise be printed beside kee's own line.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def checked_address(address: str) -> str:
    """A refused address is never repeated, since it may hold a password."""
    if "@" in address:
        raise KeeError("--graph must not hold a name or a password. Set NEO4J_USERNAME and NEO4J_PASSWORD.")
    match = re.fullmatch(
        r"(?i)(?:bolt|neo4j)(?:\+s|\+ssc)?://(?:[\w.-]+|\[[\da-f:]+])(?::(\d+))?/?(?:\?.*)?", address
    )
    if not match or int(match[1] or 0) > 65535:
        raise KeeError("--graph is neither `embedded` nor a Neo4j address such as bolt://127.0.0.1:7687.")
    return address


class Connection:
    def __init__(self, address: str, username: str, password: str | None) -> None:
        self._address, self._username = address, username
        with self._translating():
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(username, password) if password else None,
                database=os.environ.get("NEO4J_DATABASE") or None,
                connection_timeout=10,
                connection_acquisition_timeout=30,
                max_transaction_retry_time=RETRY_SECONDS,
                fetch_size=50_000,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._driver.verify_connectivity()
            except (DriverError, OSError, ValueError):
                self.close()
                raise KeeError(
                    f"No Neo4j answers at {address}. Check the address, or run `kee neo4j start`."
                ) from None
            except Neo4jError:
                self.close()
                raise

    def read(
        self,
        cypher: str,
        parameters: dict[str, Any],
        take: Callable[[neo4j.Result], Value],
        seconds: float | None = None,
    ) -> Value:
        """The server itself refuses a write in this transaction, and ends it after `seconds`."""

        @neo4j.unit_of_work(timeout=seconds)
        def work(transaction: neo4j.ManagedTransaction) -> Value:
            return take(transaction.run(cypher, parameters))

        with self._session() as session:
            return session.execute_read(work)

    def rows(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        return self.read(cypher, parameters, neo4j.Result.data)

    def write(self, cypher: str, **parameters: Any) -> list[dict[str, Any]]:
        with self._session() as session:
            return session.execute_write(lambda transaction: transaction.run(cypher, parameters).data())

    def write_in_batches(self, cypher: str, **parameters: Any) -> None:
        """For CALL ... IN TRANSACTIONS, which commits for itself."""
        with self._session() as session:
            session.run(cypher, parameters).consume()

    @contextmanager
    def transaction(self, seconds: float = 0) -> Iterator[neo4j.Transaction]:
        """Committed when the block ends. 0 seconds is no limit."""
        with self._session() as session, session.begin_transaction(timeout=seconds) as transaction:
            yield transaction

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        # Shared bookmarks make a cluster's readers wait for what kee has just written.
        bookmarks = self._driver.execute_query_bookmark_manager
        with self._translating(), self._driver.session(bookmark_manager=bookmarks) as session:
            yield session

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise KeeError(
                f"Neo4j at {self._address} refused the password of {self._username!r}. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except ConfigurationError as error:
            raise KeeError(f"Cannot use {self._address}: {error}") from None
        except Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise KeeError(READ_ONLY) from None
            if "TransactionTimedOut" in str(error.code):
                raise KeeError(f"The query ran for longer than is allowed. {NARROW}") from None
            remedy = _RESTART if isinstance(error, DatabaseError) else ""
            raise KeeError(f"Neo4j at {self._address} failed: {error.message}{remedy}") from None
        except (DriverError, OSError):
            raise KeeError(
                f"The connection to Neo4j at {self._address} was lost. "
                "Its knowledge bases are whole: check the server, and run the command again."
            ) from None
