// The Markov table, and blocks that take many bursts on a narrow bus.
-GSizeBytes=8192 -GBlockBytes=128 -GWays=4 -GBeatBytes=4 -GMaxBurstBeats=4
-GReads=4 -GWrites=4 -GCopyQueue=4 -GCounterBits=64
-GDirectBase=0x40000000 -GRegisterBase=0x41000000
-GCacheableFirst=0x10000000 -GCacheableLast=0x8fffffff
-GMarkovRows=16 -GPredictors=0x7c
-GDtlbEntries=0 -GSubPages=16 -GStampBits=24
