"""Each method is written once, as a coroutine. On a blocking client nothing in it ever suspends, so it
runs to its end in one step, with no event loop."""

from __future__ import annotations

import warnings
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from functools import wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, overload

P = ParamSpec("P")
T = TypeVar("T")


class Blocking:
    pass


class Awaiting:
    pass


class Call(Generic[P, T]):
    """Decorates a method that has one result."""

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> None:
        self._awaiting: Callable[..., Any] = method
        self._blocking = wraps(method)(lambda *args, **options: _finish(self._awaiting(*args, **options)))

    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, owner: Awaiting, kind: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, owner: object, kind: type) -> Any:
        method = self._blocking if issubclass(kind, Blocking) else self._awaiting
        return method if owner is None else MethodType(method, owner)


class Stream(Generic[P, T]):
    """Decorates a method that has many results."""

    def __init__(self, method: Callable[Concatenate[Any, P], AsyncIterator[T]]) -> None:
        @wraps(method)
        def start(owner: object, /, *args: P.args, **options: P.kwargs) -> _Results[T]:
            kind = _BlockingResults if isinstance(owner, Blocking) else _AwaitingResults
            return kind(method(owner, *args, **options), method.__name__)

        self._method = start

    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[P, Iterator[T]]: ...
    @overload
    def __get__(self, owner: Awaiting, kind: type) -> Callable[P, AsyncIterator[T]]: ...
    def __get__(self, owner: object, kind: type) -> Any:
        return self._method if owner is None else MethodType(self._method, owner)


class _Results(Generic[T]):
    def __init__(self, source: AsyncIterator[T], name: str) -> None:
        self._source = source
        self._name = name
        self._is_started = False

    def _next(self) -> Awaitable[T]:
        self._is_started = True
        return anext(self._source)

    def __del__(self) -> None:
        if not self._is_started:
            message = f"{self._name}() sent nothing, because its results were never iterated over"
            warnings.warn(message, RuntimeWarning, stacklevel=2)


class _AwaitingResults(_Results[T], AsyncIterator[T]):
    def __anext__(self) -> Awaitable[T]:
        return self._next()


class _BlockingResults(_Results[T], Iterator[T]):
    def __next__(self) -> T:
        try:
            return _finish(self._next())
        except StopAsyncIteration:
            raise StopIteration from None


def _finish(awaitable: Awaitable[T]) -> T:
    try:
        next(awaitable.__await__())
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise TypeError("an asynchronous source needs AsyncClient")
