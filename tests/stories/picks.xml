<command name="got"><param name="what"/></command>

<block id="round">
  <pick mode="sequence"><got what="s1"/><got what="s2"/></pick>
  <pick mode="cycle">
    <got what="c1"/>
    <got what="not yet" if="visits(round) gt 9"/>
    <group><got what="c2"/><got what="c2 again"/></group>
    <if test="visits(round) == 3"><got what="c3"/></if>
  </pick>
  <pick><got what="gone after one" once="true"/></pick>
  <say>round {visits(round)}</say>
  <goto block="round" if="visits(round) lt 4"/>
</block>
