import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

test('planted conflicts are marked in the report, and reach no memory', async () => {
  const project = createProject({ env: { MEMTRIAL_SPLIT: 'sample' } })
  await project.vitest(['benches/memconflict'])
  const run = project.lastRun('memconflict')
  expect(run.read('report.html')).toContain(
    'Update · Attribute: Residence · Before: Trondheim · After: Uppsala',
  )
  expect(run.read('report.html')).toMatch(/Static conflict · [^"]*Point_B[^"]*Kristiansand/)
  expect(run.read('records.jsonl')).not.toContain('Point_')
})
