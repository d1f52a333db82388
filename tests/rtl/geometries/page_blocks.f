// The largest block, in the longest bursts.
-GSizeBytes=32768 -GBlockBytes=4096 -GWays=4 -GBeatBytes=16 -GMaxBurstBeats=256
-GReads=2 -GWrites=4 -GCopyQueue=4 -GCounterBits=32
-GDirectBase=0x40000000 -GRegisterBase=0x41000000
-GCacheableFirst=0x80000000 -GCacheableLast=0xbfffffff
-GMarkovRows=16 -GPredictors=0x28
-GDtlbEntries=8 -GSubPages=64 -GStampBits=12
