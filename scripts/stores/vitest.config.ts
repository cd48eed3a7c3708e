import { memtrial } from '../from-clone.js'

const chunks = [1, 2, 4, 'session', 'history'].map((size) => ({
  name: './scripts/stores/chunks.ts',
  label: typeof size === 'number' ? `turns-${size}` : size,
  options: { size },
}))

export default {
  plugins: [
    memtrial({ adapter: [...chunks, './scripts/stores/facts.ts'], until: 'search', topK: 10 }),
  ],
  test: { include: [] },
}
