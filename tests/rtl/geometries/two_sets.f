// Two sets, so that nearly every job meets the core in the block map; single-beat bursts.
-GSizeBytes=1024 -GBlockBytes=64 -GWays=8 -GBeatBytes=4 -GMaxBurstBeats=1
-GReads=8 -GWrites=4 -GCopyQueue=2 -GCounterBits=32
-GDirectBase=0 -GRegisterBase=0xfffff000
-GCacheableFirst=0 -GCacheableLast=0x7fffffff
-GMarkovRows=16 -GPredictors=0x54
-GDtlbEntries=4 -GSubPages=2 -GStampBits=16
