from answers import right, slip, wrong


@right("take_turns")
def counts_by_hand(item, count):
    washed = 0
    while washed < count:
        washed += 1
        print(f"{item} {washed}")
        yield washed


@wrong("take_turns", "ordinary function")
def never_yields(item, count):
    for number in range(1, count + 1):
        print(item, number)


@wrong("take_turns", "before it has washed")
def yields_first(item, count):
    for number in range(1, count + 1):
        yield
        print(item, number)


@wrong("take_turns", "once too often")
def keeps_the_old_yield(item, count):
    yield from counts_by_hand(item, count)
    yield


@wrong("take_turns", "indented as far")
def yields_at_the_end_if_it_washed(item, count):
    never_yields(item, count)
    if count:
        yield


@wrong("take_turns", "Nothing is printed")
def yields_in_place_of_printing(item, count):
    for number in range(1, count + 1):
        yield item, number


slip("take_turns", "count + 1", "count", None)
slip("take_turns", "yield", "yeild", "Did you mean `yield`")
