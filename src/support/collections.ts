/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

const MAX_REMEMBERED = 200_000

/** Remembers a pure function's results, and forgets them all when there are too many. */
export function memoize<Value>(compute: (text: string) => Value): (text: string) => Value {
  const remembered = new Map<string, Value>()
  return (text) => {
    let result = remembered.get(text)
    if (result === undefined) {
      if (remembered.size >= MAX_REMEMBERED) remembered.clear()
      result = compute(text)
      remembered.set(text, result)
    }
    return result
  }
}
