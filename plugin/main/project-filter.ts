// `--project` should take an adapter's label. But Vitest applies it before the adapters' projects
// exist, and does not call the plugin of a project that it has filtered out.
import type { Vitest } from 'vitest/node'

const WIDENED = 'memtrial:widened'

/** Makes the filter let through the project that holds the plugin. */
export function widenProjectFilter(options: { project?: string | string[] }, holder: string): void {
  const typed = [options.project ?? []].flat()
  const isOnlyExclusions = typed.every((pattern) => pattern.startsWith('!'))
  if (!isOnlyExclusions && !typed.includes(WIDENED)) options.project = [...typed, WIDENED, holder]
}

export function restoreProjectFilter({ config }: Vitest): void {
  const end = config.project.indexOf(WIDENED)
  if (end >= 0) config.project = config.project.slice(0, end)
}

/** Removes the projects that only the widened filter let through. */
export function dropUnwantedProjects(vitest: Vitest, holder: string): void {
  const { projects, name = '' } = vitest.config
  if (!projects && vitest.matchesProjectFilter(name)) return
  vitest.projects = vitest.projects.filter(
    (project) => (projects && project.name !== holder) || vitest.matchesProjectFilter(project.name),
  )
}

/** A shard's project is not named by its label alone, so Vitest would filter it out. */
export async function withoutProjectFilter<Value>(
  { config }: Vitest,
  work: () => Promise<Value>,
): Promise<Value> {
  const { project } = config
  config.project = []
  try {
    return await work()
  } finally {
    config.project = project
  }
}
