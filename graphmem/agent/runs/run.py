"""`Run`: one attempt at one task."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

from graphmem.agent.arguments import plain, read_flag, read_number, read_title
from graphmem.agent.folding.fold import Fold
from graphmem.agent.folding.folder import Material, fold_run
from graphmem.agent.following import Follower
from graphmem.agent.hindsight import lessons_from
from graphmem.agent.runs import loops, prompting
from graphmem.agent.runs.decisions import as_they_stand, decision_request
from graphmem.agent.runs.entries import Decision, Outcome, Step, Turn, action_key, to_entry
from graphmem.agent.runs.example import example_text
from graphmem.agent.runs.log import KINDS, Log
from graphmem.agent.runs.transcript import Draft, completing, read_messages
from graphmem.agent.runs.writing import new_id, parsed, step_request, turn_request
from graphmem.agent.workspace import Workspace
from graphmem.language.tokens import Counter, rough_tokens
from graphmem.ledger.entries import digest
from graphmem.ledger.requests import Request
from graphmem.model.arguments import When, quoted, read_choice, read_count, read_text
from graphmem.model.episode import Episode
from graphmem.model.errors import InputError, NotFoundError
from graphmem.model.rows import EpisodeRow
from graphmem.store.protocol import Reader, T, having

_REPORT_TOKENS = 400
_MAX_FEEDBACK = 20_000


class Run:
    """A handle on a stored run. Every call is durable on return, and sees what other processes added."""

    def __init__(self, space: Workspace, start: Episode) -> None:
        self.id = start.id
        self.task = start.text
        self.at = start.at
        self.agent: str | None = start.metadata.get("agent")
        self.group: str | None = start.metadata.get("group")
        self.parent: str | None = start.metadata.get("parent")
        """The id of the run that delegated this one."""
        self._space = space if space.desk.agent else space.acting_as(self.agent)
        self._log = Follower(Log, KINDS, self.id)

    def __repr__(self) -> str:
        return f"<Run {self.id} {quoted(self.task)}>"

    @property
    def steps(self) -> list[Step]:
        return self._read(lambda log: [entry for entry in log.entries if isinstance(entry, Step)])

    @property
    def turns(self) -> list[Turn]:
        """The messages that call no tool, system prompts first."""
        return self._read(lambda log: log.prompts + [e for e in log.entries if isinstance(e, Turn)])

    @property
    def decisions(self) -> list[Decision]:
        made = self._read(lambda log: list(log.decisions))
        return self._space.desk.view(partial(as_they_stand, decisions=made))

    @property
    def success(self) -> bool | None:
        """None until the run is finished, like `reward`."""
        return self._read(lambda log: log.outcome.success if log.outcome else None)

    @property
    def reward(self) -> float | None:
        return self._read(lambda log: log.outcome.reward if log.outcome else None)

    def step(
        self,
        thought: str | None = None,
        *,
        tool: str | None = None,
        arguments: Any = None,
        result: Any = None,
        error: str | BaseException | None = None,
        seconds: float | None = None,
        tokens: int | None = None,
        cost: float | None = None,
        at: When | None = None,
    ) -> Step:
        """Record a thought, a tool call and how it went, or both. It answers that call if it is pending."""
        given = {"thought": thought, "seconds": seconds, "tokens": tokens, "cost": cost}
        action = _action(tool, arguments)
        waiting = self._read(lambda log: list(log.pending.values()))
        asked = next((step for step in waiting if action_key(step.tool, step.arguments) == action), None)
        draft = completing(asked) if asked else {"tool": tool, "arguments": arguments}
        draft |= {name: value for name, value in given.items() if value is not None}
        request = step_request(self._space, self.id, result=result, error=error, at=at, **draft)
        return Step.model_validate(to_entry(self._append([request])[0]))

    def say(self, text: str, *, role: str = "user", at: When | None = None) -> None:
        """Record a message: the user's, unless `role` says otherwise."""
        self.extend([{"role": role, "content": read_text(text, "The text"), "at": at}])

    def extend(self, messages: Iterable[Any]) -> None:
        """Record more OpenAI or Anthropic messages. A result may answer a call that was recorded earlier."""
        drafts = read_messages(messages, self._read(lambda log: list(log.pending.values())))
        self._append([draft_request(self._space, self.id, draft) for draft in drafts])

    def decide(
        self,
        choice: str,
        reason: str | None = None,
        *,
        rejected: Iterable[str] = (),
        topic: str | None = None,
        at: When | None = None,
    ) -> Decision:
        """Record a choice as a fact.

        It reverses the last decision on its `topic`, from any run, and this run's choices that it rejects.
        """
        earlier = self._read(lambda log: list(log.decisions))
        request = decision_request(self._space, self.id, earlier, choice, reason, rejected, topic, at)
        return Decision.model_validate(to_entry(self._append([request])[0]))

    def finish(
        self,
        success: bool,
        *,
        answer: str | None = None,
        reward: float | None = None,
        feedback: str | None = None,
        at: When | None = None,
    ) -> None:
        """End the run, and store what it teaches. A delegated run reports to its parent.

        Args:
            answer: What the agent replied in the end.
            reward: By default 1 for a success and 0 for a failure.
            feedback: What a person or a test said of it.
        """
        outcome = read_outcome(success, reward, feedback)
        if answer is not None:
            self.say(answer, role="assistant", at=at)
        material = self._material()
        fields = outcome._asdict()
        text = "The run succeeded." if outcome.success else "The run failed."
        place: dict[str, Any] = {"session": self.id, "at": at, "id": outcome_id(self.id)}
        ending = self._space.request("outcome", text, fields, sources=[self.id], **place)
        lessons = lessons_from(self._space, material, self.group, outcome, ending.episode.id, at)
        self._append([ending, *self._report(material, outcome, answer, at), *lessons])

    def delegate(self, task: str, agent: str) -> "Run":
        """Start a child run with a context of its own. When it finishes, its fold is a step of this run."""
        space = self._space.acting_as(agent)
        text, id = read_text(task, "task"), new_id()
        fields = {"parent": self.id}
        request = space.request("run", text, fields, sources=[self.id], role="user", session=id, id=id)
        return Run(space, self._append([request])[0])

    def tried(self, tool: str, arguments: Any = None) -> Step | None:
        """This run's latest call of a tool with these arguments, or with any if none are given."""
        tool = read_title(tool, "tool")
        if arguments is None:
            return self._read(lambda log: log.latest_by_tool.get(tool))
        action = _action(tool, arguments)
        return self._read(lambda log: log.latest.get(action))

    def is_looping(self, repeats: int = 3) -> bool:
        """Whether the latest call, or cycle of up to five, came `repeats` times with the same results."""
        if read_count(repeats, "repeats") < 2:
            raise InputError(f"repeats is {repeats}, and a loop needs at least 2. Raise it.")
        return self._read(lambda log: loops.is_looping(log.calls, repeats))

    def fold(self, max_tokens: int = 1000, *, count_tokens: Counter | None = None) -> Fold:
        """The run as episodic, working and tool memory. `str()` of it is prompt text within `max_tokens`."""
        return fold_run(self._space, self._material(), read_count(max_tokens, "max_tokens"), count_tokens)

    def messages(
        self,
        max_tokens: int | None = None,
        *,
        format: Literal["openai", "anthropic"] = "openai",
        count_tokens: Counter | None = None,
        before: str | None = None,
    ) -> list[dict[str, Any]]:
        """The run as a model's messages. If they exceed `max_tokens`, a fold stands for the earlier ones.

        Anthropic takes its system prompt apart from the messages, so that format leaves it out.
        `before` is the id of a step: the messages are then those that led up to it.
        """
        form, material = read_choice(format, "format", ("openai", "anthropic")), self._material()
        prompts = self._read(lambda log: list(log.prompts))
        if before is not None:
            if before not in (ids := [entry.id for entry in material.entries]):
                raise NotFoundError(f"This run has no step with the id {quoted(before)}. See its steps.")
            material = material._replace(entries=material.entries[: ids.index(before)])
        if max_tokens is None:
            return prompting.to_messages(prompts, self.task, material.entries, form)

        def fold(entries: int, tokens: int) -> str:
            start = material._replace(entries=material.entries[:entries])
            return str(fold_run(self._space, start, tokens, count_tokens))

        budget, count = read_count(max_tokens, "max_tokens"), count_tokens or rough_tokens
        return prompting.within_budget(prompts, self.task, material.entries, fold, budget, count, form)

    def example(self, max_tokens: int = 200) -> str:
        """The task, the calls that worked and the answer, on one line: a few-shot example."""
        return example_text(self._material(), read_count(max_tokens, "max_tokens"))

    def _read(self, question: Callable[[Log], T]) -> T:
        def ask(log: Log, _: Reader) -> T:
            if not log.ids:
                raise NotFoundError(f"Run {quoted(self.id)} has been erased. Start another.")
            return question(log)

        return self._log.ask(self._space.desk, ask)

    def _material(self) -> Material:
        decisions = {decision.id: decision for decision in self.decisions}
        return self._read(
            lambda log: Material(
                self.task,
                [decisions.get(entry.id, entry) for entry in log.entries],
                list(log.ids),
                log.values,
                log.summaries,
            )
        )

    def _append(self, batch: list[Request]) -> list[Episode]:
        # What follows an outcome in its own batch may go in a later transaction, and must not be refused.
        return self._space.write([batch[0]._replace(guard=self._require_open), *batch[1:]] if batch else [])

    def _require_open(self, reader: Reader) -> None:
        if reader.count(having(EpisodeRow, "id", [outcome_id(self.id)]))[0]:
            raise InputError(f"Run {quoted(self.id)} is finished, so nothing was added. Start another.")

    def _report(
        self, material: Material, outcome: Outcome, answer: str | None, at: When | None
    ) -> list[Request]:
        if self.parent is None:
            return []
        fold = fold_run(self._space, material, _REPORT_TOKENS, None)
        request = step_request(
            self._space,
            self.parent,
            tool="delegate",
            arguments={"task": self.task, "agent": self.agent},
            result=f"Answer: {answer}\n{fold}" if answer else str(fold),
            error=None if outcome.success else outcome.feedback or "The delegated run failed.",
            child=self.id,
            at=at,
        )
        return [request._replace(sources=(self.parent, outcome_id(self.id), *material.ids))]


def draft_request(space: Workspace, run: str, draft: Draft) -> Request:
    return turn_request(space, run, **draft) if "role" in draft else step_request(space, run, **draft)


def read_outcome(success: object, reward: object, feedback: object) -> Outcome:
    succeeded = read_flag(success, "success")
    return Outcome(
        succeeded,
        float(succeeded) if reward is None else read_number(reward, "reward"),
        None if feedback is None else read_text(feedback, "feedback", _MAX_FEEDBACK, empty=True) or None,
    )


def outcome_id(run: str) -> str:
    return digest(run, "outcome")


def _action(tool: object, arguments: Any) -> str:
    return action_key(str(tool), parsed(plain(arguments, "arguments")))
