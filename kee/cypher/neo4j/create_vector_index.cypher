// Unquantised, so that the index gives the same cosines as `kee similar`.
CREATE VECTOR INDEX {name} IF NOT EXISTS FOR (w:Word) ON w.{name}
OPTIONS {{indexConfig: {{
  `vector.dimensions`: {dim}, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false
}}}}
