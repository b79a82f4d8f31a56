"""Runs a parsed template, as Go's src/text/template/exec.go does.

None is a null inside a map or a list. ABSENT is Go's invalid value: a missing key, or a null that left a pipeline.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gotpl.parse import nodes
from gotpl.parse.nodes import TemplateNode, TermNode
from gotpl.runtime.values import number_value

from ..model.errors import Stall, Unknowable
from ..model.values import ABSENT
from . import builtins
from .budget import Budget
from .functions import Function

_Variables = ChainMap[str, Any]
_Jump = nodes.BreakNode | nodes.ContinueNode | None


class Execution:
    def __init__(
        self, template: nodes.ParsedTemplate, functions: Mapping[str, Function], missing_key_fails: bool
    ) -> None:
        self._root, self._functions, self._missing_key_fails = template.root, functions, missing_key_fails
        self._definitions = {one.name: one.body for one in template.definitions}
        self._budget = Budget()
        self._output: list[str] = []

    def run(self, data: object) -> str:
        self._walk(self._root, data, ChainMap({"$": data}))
        return "".join(self._output)

    def _walk(self, body: nodes.ListNode | None, dot: Any, variables: _Variables) -> _Jump:
        self._budget.step()
        for node in body.nodes if body else ():
            if jump := self._node(node, dot, variables):
                return jump
        return None

    def _node(self, node: TemplateNode, dot: Any, variables: _Variables) -> _Jump:
        match node:
            case nodes.TextNode():
                self._print(node.text)
            case nodes.ActionNode():
                value = self._pipeline(node.pipeline, dot, variables)
                if not node.pipeline.declarations:
                    self._print(value)
            case nodes.IfNode() | nodes.WithNode():
                inner = variables.new_child()
                value = self._pipeline(node.pipeline, dot, inner)
                if not builtins.is_true(value):
                    return self._walk(node.else_body, dot, inner)
                return self._walk(node.body, value if isinstance(node, nodes.WithNode) else dot, inner)
            case nodes.RangeNode():
                return self._range(node, dot, variables.new_child())
            case nodes.TemplateCallNode() | nodes.BlockNode():
                body = self._definitions.get(node.name, node.body if isinstance(node, nodes.BlockNode) else None)
                if body is None:
                    raise Stall("its template calls a template that is not defined")
                data = self._pipeline(node.pipeline, dot, variables) if node.pipeline else ABSENT
                self._walk(body, data, ChainMap({"$": data}))
            case nodes.BreakNode() | nodes.ContinueNode():
                return node
        return None

    def _print(self, value: object) -> None:
        self._budget.pay_for(value)
        self._output.append("<no value>" if value is ABSENT else builtins.sprint(value))

    def _range(self, node: nodes.RangeNode, dot: Any, variables: _Variables) -> _Jump:
        names, is_empty = [one.name for one in node.pipeline.declarations], True
        for key, item in _entries(self._pipeline(node.pipeline, dot, variables), len(names)):
            is_empty = False
            for name, value in zip(reversed(names), (item, key), strict=False):
                _assign(variables, name, value)
            if isinstance(self._walk(node.body, item, variables.new_child()), nodes.BreakNode):
                break
        return self._walk(node.else_body, dot, variables) if is_empty else None

    def _pipeline(self, pipeline: nodes.PipeNode, dot: Any, variables: _Variables) -> Any:
        piped: list[Any] = []
        for command in pipeline.commands:
            if isinstance(command.arguments[0], nodes.NilNode):
                raise Stall("its template uses nil as a command")
            value = self._term(command.arguments[0], dot, variables, command.arguments[1:], piped)
            piped = [ABSENT if value is None else value]
        for variable in pipeline.declarations:
            if pipeline.is_assignment:
                _assign(variables, variable.name, piped[0])
            else:
                variables[variable.name] = piped[0]
        return piped[0]

    def _term(
        self, term: TermNode, dot: Any, variables: _Variables, rest: Sequence[TermNode] = (), piped: Sequence[Any] = ()
    ) -> Any:
        """`rest` and `piped` are its arguments, if it is the first of a command."""
        self._budget.step()
        if isinstance(term, nodes.IdentifierNode):
            if term.name in ("and", "or"):
                return self._first_that_decides(term.name, dot, variables, rest, piped)
            return self._call(self._functions[term.name], dot, variables, rest, piped)
        value, fields = self._operand(term, dot, variables)
        for depth, name in enumerate(fields, 1):
            value = self._field(value, name)
            if callable(value) and depth == len(fields):
                return self._call(Function(name, value), dot, variables, rest, piped)
            value = value() if callable(value) else value
        if rest or piped:
            raise Stall("its template gives arguments to something that is no function")
        return value

    def _operand(self, term: TermNode, dot: Any, variables: _Variables) -> tuple[Any, Sequence[str]]:
        """A value, and the chain of fields to take from it."""
        match term:
            case nodes.FieldNode():
                return dot, term.fields
            case nodes.DotNode():
                return dot, ()
            case nodes.VariableNode():
                return variables[term.name], term.fields
            case nodes.ParenthesizedNode():
                return self._pipeline(term.pipeline, dot, variables), term.fields
            case nodes.StringNode() | nodes.BoolNode():
                return term.value, ()
            case nodes.CharacterNode():
                return ord(term.value), ()
            case nodes.NumberNode():
                return number_value(term.text, is_complex=False), ()
            case nodes.NilNode():
                return ABSENT, ()
        raise Unknowable("its template holds a complex number")

    def _field(self, holder: Any, name: str) -> Any:
        if holder is ABSENT or isinstance(holder, Mapping):
            value = ABSENT if holder is ABSENT else holder.get(name, ABSENT)
            if value is ABSENT and self._missing_key_fails:
                raise Stall(f"its template reads the missing key {name}")
            return value
        if holder is None or isinstance(holder, str | int | float | list | tuple):
            raise Stall(f"its template reads the field {name} of something that is no map")
        if not name[0].isupper() or not hasattr(holder, name):
            raise Unknowable(f"its template calls the method {name}, which is not evaluated here")
        return getattr(holder, name)

    def _first_that_decides(
        self, name: str, dot: Any, variables: _Variables, rest: Sequence[TermNode], piped: Sequence[Any]
    ) -> Any:
        if not rest and not piped:
            raise Stall(f"its template calls `{name}` with no argument")
        for term in rest:
            value = self._term(term, dot, variables)
            if builtins.is_true(value) == (name == "or"):
                return value
        return piped[0] if piped else value

    def _call(
        self, function: Function, dot: Any, variables: _Variables, rest: Sequence[TermNode], piped: Sequence[Any]
    ) -> Any:
        constants = {place for place, term in enumerate(rest) if isinstance(term, nodes.NumberNode)}
        arguments = function.fitted([*(self._term(term, dot, variables) for term in rest), *piped], constants)
        self._budget.pay_for_call(function.name, arguments)
        result = function.call(arguments)
        self._budget.pay_for(result)
        return result


def _assign(variables: _Variables, name: str, value: object) -> None:
    next(scope for scope in variables.maps if name in scope)[name] = value


def _entries(value: object, variable_count: int) -> Iterable[tuple[object, object]]:
    if value is ABSENT:
        return ()
    if isinstance(value, Mapping):
        return [(key, value[key]) for key in sorted(value)]
    if isinstance(value, list | tuple):
        return enumerate(value)
    if isinstance(value, int) and not isinstance(value, bool) and variable_count < 2:
        return enumerate(range(value))
    raise Stall("its template ranges over something that is no list or map")
