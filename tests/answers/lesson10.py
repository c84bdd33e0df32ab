from answers import right, wrong


@right("walk_folder")
def with_a_list_to_do(folder):
    to_do, files = [folder], 0
    while to_do:
        item = to_do.pop()
        if isinstance(item, str):
            files += 1
            yield item
        else:
            to_do += reversed(item)
    return files


@wrong("walk_folder", "the generator itself")
def forgets_from(folder):
    for item in folder:
        yield forgets_from(item) if isinstance(item, list) else item
    return len(folder)


@wrong("walk_folder", "takes a string apart")
def delegates_to_a_name(folder):
    for item in folder:
        yield from delegates_to_a_name(item) if isinstance(item, list) else item
    return len(folder)


@wrong("walk_folder", "Add it in")
def counts_one_level(folder):
    files = 0
    for item in folder:
        if isinstance(item, list):
            yield from counts_one_level(item)
        else:
            files += 1
            yield item
    return files


@wrong("walk_folder", "not one more item")
def yields_the_count(folder):
    names = list(with_a_list_to_do(folder))
    yield from names
    yield len(names)


@right("second_try")
def recursive(attempt, tries):
    try:
        return (yield from attempt())
    except ConnectionError:
        if tries == 1:
            raise
    return (yield from recursive(attempt, tries - 1))


@wrong("second_try", "must reach the caller")
def swallows_the_last_error(attempt, tries):
    for _ in range(tries):
        try:
            return (yield from attempt())
        except ConnectionError:
            pass


@wrong("second_try", "Each try needs a new one")
def renews_only_the_last(attempt, tries):
    call = attempt()
    for _ in range(tries - 1):
        try:
            return (yield from call)
        except ConnectionError:
            pass
    return (yield from attempt())


@wrong("second_try", "Count again")
def one_try_too_many(attempt, tries):
    return (yield from recursive(attempt, tries + 1))
