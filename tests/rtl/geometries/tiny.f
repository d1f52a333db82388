// The least room for everything, and both windows inside the cacheable range.
-GSizeBytes=1024 -GBlockBytes=16 -GWays=2 -GBeatBytes=8 -GMaxBurstBeats=256
-GReads=2 -GWrites=2 -GCopyQueue=2 -GCounterBits=16
-GDirectBase=0x20400 -GRegisterBase=0x21000
-GCacheableFirst=0 -GCacheableLast=0x7ffff
-GMarkovRows=0 -GPredictors=0x7c
-GDtlbEntries=2 -GSubPages=4 -GStampBits=5
