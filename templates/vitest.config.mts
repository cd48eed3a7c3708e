import { memtrial } from 'memtrial'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [
    memtrial({
      adapter: './benches/my-memory.ts',
      // The bundled samples run in seconds. Remove this line to download and run the real data.
      split: 'sample',
      // Recall needs no key. With a model, add accuracy: { textRecall: 0.4, accuracy: 0.6 }.
      benchmarks: {
        // One line for each gate
      },
    }),
  ],
})
