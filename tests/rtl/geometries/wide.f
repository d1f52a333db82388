// The most ways, reads and writes, on the widest bus.
-GSizeBytes=16384 -GBlockBytes=64 -GWays=16 -GBeatBytes=32 -GMaxBurstBeats=2
-GReads=32 -GWrites=32 -GCopyQueue=16 -GCounterBits=40
-GDirectBase=0xffffc000 -GRegisterBase=0
-GCacheableFirst=0 -GCacheableLast=0x7fffffff
-GMarkovRows=64 -GPredictors=0x7c
-GDtlbEntries=32 -GSubPages=128 -GStampBits=23
