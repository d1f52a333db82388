// The default preset, with the upper half of memory cacheable.
-GSizeBytes=65536 -GBlockBytes=32 -GWays=4 -GBeatBytes=8 -GMaxBurstBeats=256
-GReads=8 -GWrites=8 -GCopyQueue=4 -GCounterBits=32
-GDirectBase=0x40000000 -GRegisterBase=0x41000000
-GCacheableFirst=0x80000000 -GCacheableLast=0xffffffff
-GMarkovRows=0 -GPredictors=0x7c
-GDtlbEntries=16 -GSubPages=16 -GStampBits=24
