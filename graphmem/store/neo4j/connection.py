"""The way to a server: the driver, trying again, and errors that say what to do."""

import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

from neo4j import READ_ACCESS, Driver, GraphDatabase, ManagedTransaction, NotificationMinimumSeverity, Session
from neo4j.exceptions import (
    AuthError,
    ConnectionAcquisitionTimeoutError,
    DriverError,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from graphmem.model.errors import GraphmemError, InputError, StoreError
from graphmem.store.protocol import T

_OLDEST_SERVER = (5, 26)
_CONNECT_SECONDS = 4
# Load balancers, Aura's among them, drop idle connections without a word.
_IDLE_SECONDS = 60
_RETRY_SECONDS = 60.0
_UNREACHABLE = (ServiceUnavailable, SessionExpired, ConnectionAcquisitionTimeoutError)
# How a server that shuts down ends the transactions under way. The driver would not try these again.
_INTERRUPTED = ("Terminated", "LockClientStopped", "TransactionStartFailed", "DatabaseUnavailable")
# A read can run into a node that a commit is deleting.
_OVERTAKEN = "EntityNotFound"
_OUT_OF_MEMORY = "OutOfMemoryError"
NOT_WRITABLE = ("NotALeader", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")


class Connection:
    """One database. It is safe to share between threads, and to inherit by a fork."""

    def __init__(self, uri: str, auth: tuple[str, str] | None, database: str | None) -> None:
        self.location, self._auth = _split_credentials(uri, auth)
        self._database = database
        self._closed = False
        # By process: a child must not speak on its parent's sockets, not even to close them.
        self._drivers: dict[int, Driver] = {}
        try:
            with self._errors():
                self._greet()
        except BaseException:
            self.close()
            raise

    def run(self, work: Callable[[ManagedTransaction], T], *, write: bool) -> T:
        """Run `work` in a transaction, and again for a minute while the server is away or busy.

        That includes a commit that gets no reply, so work that writes must notice its own earlier commit.
        """
        return self._persist(
            lambda session: session.execute_write(work) if write else session.execute_read(work)
        )

    def read(self, work: Callable[[Session], T]) -> T:
        """Like `run`, but each statement stands alone.

        A transaction would cost two round trips, and would not isolate a read from others' commits.
        """
        return self._persist(work)

    def execute(self, statement: str, *, write: bool = False, **parameters: Any) -> list[list[Any]]:
        """The rows of one statement that is safe to repeat."""
        return self.run(lambda managed: managed.run(statement, parameters).values(), write=write)

    def close(self) -> None:
        self._closed = True
        if driver := self._drivers.pop(os.getpid(), None):
            driver.close()

    def _persist(self, work: Callable[[Session], T]) -> T:
        deadline, failures = None, 0
        with self._errors():
            while True:
                try:
                    with self._session() as session:
                        return work(session)
                except (Neo4jError, DriverError) as error:
                    deadline, failures = deadline or time.monotonic() + _RETRY_SECONDS, failures + 1
                    if not _may_pass(error, failures) or time.monotonic() > deadline:
                        raise
                time.sleep(min(0.02 * 2 ** min(failures, 6), 1) * random.uniform(0.5, 1))

    def _session(self) -> Session:
        driver = self._driver()
        return driver.session(
            database=self._database,
            default_access_mode=READ_ACCESS,
            # Shared bookmarks let a read on one member of a cluster see a write on another.
            bookmark_manager=driver.execute_query_bookmark_manager,
        )

    def _driver(self) -> Driver:
        if self._closed:
            raise StoreError(f"This memory was closed. Open {self.location} again.")
        return self._drivers.get(os.getpid()) or self._drivers.setdefault(
            os.getpid(),
            GraphDatabase.driver(
                self.location,
                auth=self._auth,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                liveness_check_timeout=_IDLE_SECONDS,
                max_connection_pool_size=-1,
                max_transaction_retry_time=0,
                # A new graph has none of the property keys yet, and each would be logged as a warning.
                notifications_min_severity=NotificationMinimumSeverity.OFF,
                telemetry_disabled=True,
            ),
        )

    def _greet(self) -> None:
        # Unlike a transaction, this fails at once when the server is down.
        agent = self._driver().get_server_info().agent
        version = agent.partition("/")[2].replace("-", ".").split(".")[:2]
        if all(map(str.isdigit, version)) and tuple(map(int, version)) < _OLDEST_SERVER:
            raise StoreError(f"{self.location} runs {agent}. graphmem needs Neo4j 5.26 or later.")
        if self._database is None:
            # Unnamed, the user's home database is looked up for each session, and may change meanwhile.
            self._database = self.run(lambda managed: managed.run("RETURN 1").consume().database, write=False)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (Neo4jError, DriverError) as error:
            raise StoreError(self._explain(error)) from error
        except ValueError as error:
            if isinstance(error, GraphmemError) or "resolve address" not in str(error):
                raise
            raise StoreError(f"Cannot find the host of {self.location}. Check the address.") from error

    def _explain(self, error: Neo4jError | DriverError) -> str:
        code, where = code_of(error), self.location
        if code == "AuthenticationRateLimit":
            return f"{where} has seen too many wrong passwords. Check yours, and wait a few seconds."
        if code == "CredentialsExpired":
            return f"{where} wants a new password first. Set one in Neo4j Browser or cypher-shell."
        if isinstance(error, AuthError):
            refusal = "refused the user name or password" if self._auth else "needs a password"
            return f"{where} {refusal}. Pass auth=(user, password), or set $NEO4J_PASSWORD for the CLI."
        if code == "DatabaseNotFound":
            return f"{where} has no database {self._database!r}. Name one that exists, or leave it out."
        if code in NOT_WRITABLE:
            return f"{where} takes no writes. Make the database writable, or reach a cluster by neo4j://."
        if code.endswith(_OUT_OF_MEMORY):
            return (
                f"Neo4j at {where} has too little memory for this call. Raise its heap, and "
                "dbms.memory.transaction.total.max and db.memory.transaction.max if they are set."
            )
        if isinstance(error, _UNREACHABLE):
            return (
                f"Cannot reach Neo4j at {where}. Check the address and that the server is up; "
                "`graphmem neo4j start` runs a local one."
            )
        return f"Neo4j at {where} failed: {error}"


def code_of(error: BaseException | None) -> str:
    """The last part of a server's status code, such as DatabaseNotFound; empty for any other error."""
    return (error.code or "").rpartition(".")[2] if isinstance(error, Neo4jError) else ""


def _may_pass(error: Neo4jError | DriverError, failures: int) -> bool:
    code = code_of(error)
    if code.endswith(_OUT_OF_MEMORY) or code in NOT_WRITABLE:
        # Others may hold the memory, or a leader may have just changed. More often these last.
        return error.is_retryable() and failures < 6
    if code == _OVERTAKEN:
        return failures < 10
    return error.is_retryable() or isinstance(error, _UNREACHABLE) or code in _INTERRUPTED


def _split_credentials(uri: str, auth: tuple[str, str] | None) -> tuple[str, tuple[str, str] | None]:
    """The URI without a user and password, so that no message can show them, and the login to use."""
    if auth is not None and not (
        isinstance(auth, tuple | list) and len(auth) == 2 and all(isinstance(part, str) for part in auth)
    ):
        raise InputError("auth must be a pair of strings: auth=(user, password).")
    scheme, _, rest = uri.partition("://")
    login, has_login, address = rest.rpartition("@")
    location = f"{scheme.lower()}://{address}"
    try:
        urlsplit(location).port  # noqa: B018 (reading it checks it)
    except ValueError:
        raise InputError("The Neo4j address is malformed. Write it like neo4j://localhost:7687.") from None
    if auth is None and has_login:
        user, _, password = login.partition(":")
        auth = unquote(user), unquote(password)
    return location, auth and (auth[0], auth[1])
