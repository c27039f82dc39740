<experiences default="Town" pawn="Walker">
  <pawn id="Walker" class="B_Walker"/>
  <experience id="Town"/>
  <experience id="Haunted" extends="Experience:Town"/>
</experiences>

<block id="ask">
  <say>This is {experience()}.</say>
  <say if="experience(Town)">By day.</say>
  <say if="experience('Experience:Haunted')">By night.</say>
</block>
