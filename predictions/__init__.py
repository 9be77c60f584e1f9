"""From files to validated predictions: formats -> join -> infer -> convert -> audit."""
