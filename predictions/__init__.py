"""From files to validated predictions: formats -> join -> recognise -> convert."""
