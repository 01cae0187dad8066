"""Arithmetic on 0..order-1 as a product of finite fields, one for each prime in the order."""

from math import prod


class _Field:
    """GF(prime ** degree). An element's digits in base `prime` are a polynomial's coefficients."""

    def __init__(self, prime: int, degree: int) -> None:
        self._prime = prime
        self.order: int = prime**degree
        self._powers = next(
            powers
            for overflow in range(1, self.order)
            if len(powers := self._powers_of_x(overflow)) == self.order - 1
        )
        self._logarithm = {power: exponent for exponent, power in enumerate(self._powers)}

    def _powers_of_x(self, overflow: int) -> list[int]:
        """The cycle of x where x ** degree = overflow. Only in a field can it reach everything."""
        if overflow % self._prime == 0:
            return []
        multiples = [0]
        for _ in range(self._prime - 1):
            multiples.append(self.add(multiples[-1], overflow))
        powers = [1]
        while True:
            carried, shifted = divmod(powers[-1] * self._prime, self.order)
            if (power := self.add(shifted, multiples[carried])) == 1:
                return powers
            powers.append(power)

    def add(self, a: int, b: int) -> int:
        total, place = 0, 1
        while place < self.order:
            total += (a // place + b // place) % self._prime * place
            place *= self._prime
        return total

    def multiply(self, a: int, b: int) -> int:
        if not a or not b:
            return 0
        return self._powers[(self._logarithm[a] + self._logarithm[b]) % (self.order - 1)]


class Ring:
    """An element's remainder by each field's order is its part in that field.

    So the elements below `units` differ in every part, and their differences can be divided by.
    """

    def __init__(self, order: int) -> None:
        self.order = order
        self._fields: list[_Field] = []
        rest = order
        for prime in range(2, order + 1):
            degree = 0
            while rest % prime == 0:
                rest, degree = rest // prime, degree + 1
            if degree:
                self._fields.append(_Field(prime, degree))
        self.units = min((field.order for field in self._fields), default=1)
        # The Chinese remainder theorem's weights put the parts together again.
        others = [prod(f.order for f in self._fields if f is not field) for field in self._fields]
        self._parts = [
            (field, other * pow(other, -1, field.order))
            for field, other in zip(self._fields, others, strict=True)
        ]

    def add(self, a: int, b: int) -> int:
        return sum(f.add(a % f.order, b % f.order) * w for f, w in self._parts) % self.order

    def multiply(self, a: int, b: int) -> int:
        return sum(f.multiply(a % f.order, b % f.order) * w for f, w in self._parts) % self.order
