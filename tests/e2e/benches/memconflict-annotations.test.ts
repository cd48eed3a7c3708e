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
  expect(JSON.stringify(run.records.map(({ quotes }) => quotes))).toContain('Point_')
  expect(JSON.stringify(run.records.map(({ quotes: _, ...rest }) => rest))).not.toContain('Point_')
})
