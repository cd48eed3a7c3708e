import type { Manifest } from '../../contract/record.ts'

/** A name for each run: the first of its adapter, its name and its folder that no other shares. */
export function labelsOf(runs: readonly { folder: string; manifest: Manifest }[]): string[] {
  const choices = runs.map(({ folder, manifest }) => [manifest.adapter.label, manifest.run, folder])
  return choices.map((own, index) => {
    const isFree = (name: string): boolean =>
      choices.every((names, other) => other === index || !names.includes(name))
    return own.find(isFree) ?? `${own[1]} (${index + 1})`
  })
}
